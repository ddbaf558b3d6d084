// Tells zvfuzz which map to fuzz.
#include "tsl_adapter.hpp"

std::unique_ptr<zvfuzz::OrderedMap> zvfuzz::make_map() { return std::make_unique<TslAdapter>(); }
