// A flat table, with the texts packed in one arena.
#include "fuzz/subjects/zend/shape_index.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory_resource>

namespace zvfuzz::zend {

struct ShapeIndex::Table {
  std::pmr::monotonic_buffer_resource texts;
  boost::unordered_flat_map<std::string_view, Shape, std::hash<std::string_view>> shapes;
};

ShapeIndex::ShapeIndex() : table_(std::make_unique<Table>()) {}
ShapeIndex::~ShapeIndex() = default;

Shape& ShapeIndex::operator[](std::string_view source) {
  if (const auto found = table_->shapes.find(source); found != table_->shapes.end()) return found->second;
  auto* const text = static_cast<char*>(table_->texts.allocate(source.size(), 1));
  return table_->shapes[{text, source.copy(text, source.size())}];
}

void ShapeIndex::clear() {
  table_->shapes.clear();
  table_->texts.release();
}

}  // namespace zvfuzz::zend
