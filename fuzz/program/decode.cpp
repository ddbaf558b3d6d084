// Turns any bytes into a valid Program.
#include <bit>
#include <cmath>

#include "fuzz/program/codec.hpp"
#include "fuzz/program/format_v1.hpp"
#include "fuzz/program/names.hpp"

namespace zvfuzz {
namespace {

// Past the end it reads zeros and empty strings.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  unsigned byte() {
    if (rest_.empty()) return 0;
    const auto value = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return value;
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t part = byte();
      value |= (part & 0x7F) << shift;
      if (part < 0x80) break;
    }
    return value;
  }

  std::int64_t signed_bytes(unsigned count) {
    std::uint64_t value = 0;
    for (unsigned i = 0; i < count; ++i) value = value >> 8 | std::uint64_t{byte()} << 56;
    return static_cast<std::int64_t>(value) >> (64 - 8 * count);
  }

  std::size_t size() {
    const unsigned first = byte();
    return first == v1::long_size ? varint() : first;
  }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view sized_bytes() { return take(size()); }

 private:
  std::string_view rest_;
};

enum class Appends : bool { no, yes };

class StatementDecoder {
 public:
  StatementDecoder(std::string_view body, Arena& arena, bool in_script)
      : in_(body), arena_(arena), in_script_(in_script), elements_left_(body.size()) {}

  // Fills in a fresh statement; false if the body does nothing.
  bool read(Statement& statement) {
    const unsigned head = in_.byte();
    const Operation* row = find_operation(static_cast<std::uint8_t>(head & ~v1::stores));
    if (row == nullptr || (in_script_ && !row->in_script)) return false;
    statement.op = row->op;
    const bool binds = row->syntax == Syntax::reference;
    if (binds || ((head & v1::stores) != 0 && row->result != Hint::none)) {
      const unsigned tag = in_.byte();
      statement.store = (tag & v1::concatenates) != 0 && !binds ? Store::concat : Store::assign;
      statement.target = changeable(place(tag, Appends::yes, 0));
    }
    if (row->syntax == Syntax::call) callee(statement);
    operands(*row, statement);
    return true;
  }

 private:
  template <class Node>
  std::span<Node> make(std::size_t count) {
    return count == 0 ? std::span<Node>() : arena_.make<Node>(count);
  }

  void callee(Statement& call) {
    const unsigned tag = in_.byte();
    v1::Callee found = v1::callees[tag % v1::callees.size()];
    if (tag >= v1::spelled_callee) {
      const v1::Callee spelled{static_cast<CallKind>(tag - v1::spelled_callee), in_.sized_bytes()};
      if (is_callee(spelled.kind, spelled.name)) found = spelled;
    }
    call.call_kind = found.kind;
    call.callee = found.name;
  }

  void operands(const Operation& row, Statement& statement) {
    const bool has_receiver = statement.call_kind == CallKind::method;
    const unsigned least = has_receiver ? 1 : row.min_operands;
    unsigned count = least;
    if (row.min_operands != row.max_operands) {
      count = in_.byte();
      // Long lists rarely matter, so a stray byte picks among the shortest three.
      if (count < least || count > row.max_operands) {
        count = least + count % std::min(3U, row.max_operands - least + 1);
      }
    }
    const std::span<Operand> nodes = make<Operand>(count);
    for (unsigned i = 0; i < count; ++i) {
      operand(has_receiver && i == 0 ? Parameter{"", Role::place} : row.parameter(i), row, nodes[i]);
    }
    statement.operands = nodes;
  }

  void operand(const Parameter& parameter, const Operation& row, Operand& node) {
    switch (parameter.role) {
      case Role::value:
        return value(in_.byte(), 0, node);
      case Role::number:
        node.scalar = Scalar::of_integer(number(parameter));
        return;
      case Role::script:
        node.kind = Operand::Kind::script;
        node.script = script();
        return;
      case Role::place:
      case Role::unset_place:
      case Role::write_place:
        node.kind = Operand::Kind::place;
        node.place = place(in_.byte(), static_cast<Appends>(row.syntax == Syntax::reference), 0);
        if (parameter.role != Role::place) node.place = changeable(node.place);
    }
  }

  std::int64_t number(const Parameter& parameter) {
    const std::uint64_t zigzag = in_.varint();
    const auto stated = static_cast<std::int64_t>(zigzag >> 1 ^ -(zigzag & 1));
    if (stated >= parameter.min && stated <= parameter.max) return stated;
    const std::uint64_t choices = static_cast<std::uint64_t>(parameter.max - parameter.min) + 1;
    return parameter.min + static_cast<std::int64_t>((zigzag >> 1) % choices);
  }

  std::span<const Statement> script() {
    Reader bodies(in_.sized_bytes());
    std::array<Statement, max_script_statements> statements;
    std::size_t count = 0;
    while (!bodies.at_end() && count < statements.size()) {
      if (StatementDecoder(bodies.sized_bytes(), arena_, true).read(statements[count])) ++count;
    }
    return arena_.copy<Statement>(std::span(statements).first(count));
  }

  void value(unsigned tag, std::size_t depth, Operand& node) {
    if (tag < v1::literal) {
      node.kind = Operand::Kind::place;
      node.place = place(tag, Appends::no, depth);
    } else if (tag >= v1::array && depth < max_nesting) {
      node.kind = Operand::Kind::array;
      node.elements = elements(length(tag - v1::array), depth + 1);
    } else {
      node.scalar = scalar(tag);
    }
  }

  std::span<const Element> elements(std::size_t stated, std::size_t depth) {
    // A real element takes a byte at least, so this only stops a few bytes from claiming much memory.
    const std::span<Element> nodes = make<Element>(std::min(stated, elements_left_));
    elements_left_ -= nodes.size();
    for (Element& element : nodes) {
      unsigned tag = in_.byte();
      element.has_key = tag >= v1::keyed && tag < v1::literal;
      if (element.has_key) {
        element.key = scalar(in_.byte() | v1::literal);
        tag = in_.byte();
      }
      value(tag, depth, element.value);
    }
    return nodes;
  }

  std::size_t length(unsigned code) { return code == v1::sized ? in_.size() : code; }

  Scalar scalar(unsigned tag) {
    if (tag < v1::small_negative) return Scalar::of_integer(tag - v1::small_integer);
    if (tag < v1::constant) return Scalar::of_integer(std::int64_t{-1} - (tag - v1::small_negative));
    if (tag < v1::word) return v1::constants[tag - v1::constant];
    if (tag < v1::real) return Scalar::of_string(v1::words[tag - v1::word]);
    if (tag == v1::real) {
      // Text has one NAN, so bytes have too.
      const auto real = std::bit_cast<double>(in_.signed_bytes(8));
      return Scalar::of_real(std::isnan(real) ? std::numeric_limits<double>::quiet_NaN() : real);
    }
    if (tag < v1::string) return Scalar::of_integer(in_.signed_bytes(tag - v1::wide_integer + 1));
    if (tag < v1::array) return Scalar::of_string(in_.take(length(tag - v1::string)));
    return Scalar::of_integer(tag - v1::array);
  }

  Place place(unsigned tag, Appends appends, std::size_t depth) {
    Place node;
    if ((tag & v1::name_mask) == v1::indirect_name && depth < max_nesting) {
      Place& source = make<Place>(1).front();
      source = place(in_.byte(), Appends::no, depth + 1);
      node.name_source = &source;
    } else {
      node.name = variable(tag);
    }
    std::size_t count = tag >> v1::steps_shift & v1::counted_steps;
    if (count == v1::counted_steps) {
      if (const unsigned stated = in_.byte(); stated != 0 && stated <= max_path_steps) count = stated;
    }
    const std::span<Step> steps = make<Step>(count);
    for (Step& each : steps) each = step(appends);
    node.steps = steps;
    return node;
  }

  Step step(Appends appends) {
    const unsigned tag = in_.byte();
    if (tag >= v1::literal) return {Step::Kind::key, scalar(tag)};
    const Step::Kind kind = v1::step_kinds[tag >> v1::steps_shift];
    if (kind == Step::Kind::property) return {kind, Scalar::of_string(name(tag, v1::words))};
    if (kind != Step::Kind::append) return {kind, Scalar::of_string(variable(tag))};
    return appends == Appends::yes ? Step{} : Step{Step::Kind::key, Scalar::of_integer(0)};
  }

  std::string_view name(unsigned tag, const v1::Names& names) {
    if ((tag & v1::name_mask) != v1::spelled_name) return names[tag & v1::name_mask];
    const std::string_view spelled = in_.sized_bytes();
    return is_identifier(spelled) ? spelled : names.front();
  }

  std::string_view variable(unsigned tag) {
    const std::string_view found = name(tag, v1::variables);
    const bool refused = found.size() > 1 && (found == "this" ? !in_script_ : is_superglobal(found));
    return refused ? v1::variables.front() : found;
  }

  static Place changeable(Place place) {
    if (is_bare_this(place)) place.name = v1::variables.front();
    return place;
  }

  Reader in_;
  Arena& arena_;
  bool in_script_;
  std::size_t elements_left_;
};

Reader statements_of(std::string_view bytes) {
  return Reader(bytes.empty() || bytes.starts_with(later_format_prefix) ? "" : bytes.substr(1));
}

void append_decoded(std::string_view bytes, Program& program) {
  for (Reader in = statements_of(bytes); !in.at_end();) {
    StatementDecoder decoder(in.sized_bytes(), *program.arena, false);
    if (!decoder.read(program.statements.emplace_back())) program.statements.pop_back();
  }
}

}  // namespace

void decode(std::string_view bytes, Program& program) {
  program.statements.clear();
  program.arena->clear();
  append_decoded(bytes, program);
}

Program decode(std::string_view bytes) {
  Program program;
  append_decoded(program.arena->copy(bytes), program);
  return program;
}

void split_statements(std::string_view bytes, std::vector<std::string_view>& bodies) {
  bodies.clear();
  for (Reader in = statements_of(bytes); !in.at_end();) bodies.push_back(in.sized_bytes());
}

std::optional<Statement> decode_statement(std::string_view body, Arena& arena) {
  Statement statement;
  if (!StatementDecoder(body, arena, false).read(statement)) return std::nullopt;
  return statement;
}

}  // namespace zvfuzz
