// The structure-aware mutator, as a library for AFL_CUSTOM_MUTATOR_LIBRARY.
#include <random>

#include "fuzz/program/codec.hpp"
#include "fuzz/program/mutator.hpp"

namespace {

std::mt19937_64 random_bits;

// AFL++ does not lend out its byte mutations.
std::size_t flip_a_bit(std::uint8_t* data, std::size_t size, std::size_t /*max_size*/) {
  if (size > 0) data[random_bits() % size] ^= 1U << random_bits() % 8;
  return size;
}

struct State {
  zvfuzz::Mutator mutator{*zvfuzz::find_profile("all"), zvfuzz::fixture_callables, flip_a_bit};
  zvfuzz::Program program;
  zvfuzz::Program donor;
  std::string output;
};

}  // namespace

extern "C" {

State* afl_custom_init(void* /*afl*/, unsigned seed) {
  random_bits.seed(seed);
  return new State;
}

std::size_t afl_custom_fuzz(State* state, const std::uint8_t* input, std::size_t size, char** output,
                            const std::uint8_t* donor, std::size_t donor_size, std::size_t max_size) {
  decode(zvfuzz::as_bytes(input, size), state->program);
  if (donor != nullptr && random_bits() % 8 == 0) {
    decode(zvfuzz::as_bytes(donor, donor_size), state->donor);
    state->mutator.cross_over(state->program, state->donor.statements, random_bits());
  } else {
    state->mutator.mutate(state->program, random_bits());
  }
  state->output = encode(state->program.statements);
  *output = state->output.data();
  return std::min(state->output.size(), max_size);
}

void afl_custom_deinit(State* state) { delete state; }

}  // extern "C"
