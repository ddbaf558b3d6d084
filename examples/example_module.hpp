// A small module on zv's API:
//
//   function hello_world(string $name): string
//   function string_keys(array $input): array
//   class Example { public $name = ''; public function setName(string $name): void }
#pragma once

#include <zv/module.hpp>

namespace example {

extern const zv::Module module;

}  // namespace example
