// The main() of the test programs.
#include <gtest/gtest.h>

#include "app/io/assimp/import_process.h"

int main(int argc, char** argv) {
  lucida::io::assimp::serve_if_import_process(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
