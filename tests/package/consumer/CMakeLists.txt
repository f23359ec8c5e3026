# An outside project that uses zksim: the installed package, or with -DZKSIM_CHECKOUT=FOLDER a checkout.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(ZKSIM_CHECKOUT)
  include(FetchContent)
  FetchContent_Declare(zksim SOURCE_DIR "${ZKSIM_CHECKOUT}")
  FetchContent_MakeAvailable(zksim)
else()
  find_package(zksim 0.1 REQUIRED)
endif()
find_package(Catch2 REQUIRED)

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE zksim::sim Catch2::Catch2)
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_link_libraries(consumer PRIVATE Catch2::Catch2WithMain)
endif()
