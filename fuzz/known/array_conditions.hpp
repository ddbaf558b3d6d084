// The conditions that arise from what happens to an array, whichever operation does it.
#pragma once

#include <vector>

#include "fuzz/known/conditions.hpp"
#include "oracle/witness.hpp"

namespace zvfuzz {

class ArrayConditions final : public oracle::Witness {
 public:
  explicit ArrayConditions(Holdings& holdings) : holdings_(holdings) {}

  void saw(oracle::Event event, oracle::Array& array, oracle::Array* other, oracle::Key key) override;
  void collecting(const oracle::Counted& container) override;

  void next_input();
  void starts_collection();
  // It was popped or shifted, and then not stored.
  void dropped(const oracle::Counted& container) { dropped_.push_back(&container); }
  // Zend has let another value hold the object's table of properties.
  void shared_properties(const oracle::Object& object) { shared_owners_.push_back(&object); }

  bool names_in_property = false;  // the statement has a `->property->$name`
  // The statement is a script's, and Zend still holds the value of a property assignment that it interrupts.
  bool within_property_assignment = false;

 private:
  void separated(oracle::Array& source, oracle::Array& copy);
  void collecting_object(const oracle::Object& object);
  void popping(oracle::Array& array);
  void removing_tail(oracle::Array& array);
  void inserting(oracle::Array& array, oracle::Key key);
  void inserting_integer(oracle::Array& array, std::int64_t key);
  void renumbering(oracle::Event event, oracle::Array& array, std::size_t offset);
  void stepping(oracle::Array& array, const oracle::Array* home, oracle::Array::MarkId mark);

  Holdings& holdings_;
  std::vector<const oracle::Object*> shared_owners_;
  std::vector<const oracle::Counted*> dropped_;
  const oracle::Array* rebuilding_ = nullptr;  // its insertions are not the program's
  bool leaves_hole_ = false;                   // that rebuilding does
};

// Zend closes a table's holes when it grows, is converted or is told to.
void may_close_holes(oracle::Array& array, Holdings& holdings);

}  // namespace zvfuzz
