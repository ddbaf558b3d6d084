// The whole of the runtime's core, in one include.
#pragma once

#include <zv/array.hpp>
#include <zv/cursor.hpp>
#include <zv/gc.hpp>
#include <zv/heap.hpp>
#include <zv/object.hpp>
#include <zv/request.hpp>
#include <zv/resource.hpp>
#include <zv/string.hpp>
#include <zv/value.hpp>
