#define CATCH_CONFIG_RUNNER
#include "tests/catch.h"

int main(int count, char** arguments) { return Catch::Session{}.run(count, arguments); }
