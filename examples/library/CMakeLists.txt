cmake_minimum_required(VERSION 3.25)
project(scan CXX)

find_package(foucault 0.1 REQUIRED)
add_executable(scan scan.cc)
target_link_libraries(scan PRIVATE foucault::fem)
