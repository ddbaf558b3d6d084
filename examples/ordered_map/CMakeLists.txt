# A project of its own, which fuzzes tsl::ordered_map with an installed zvfuzz.
cmake_minimum_required(VERSION 4.4)
project(tsl_table LANGUAGES CXX)

find_package(zvfuzz REQUIRED)
zvfuzz_add_table(tsl-table tsl_table.cpp)
