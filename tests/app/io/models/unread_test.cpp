// Sound files that are not read say why, and how to convert them.
#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

using Unread = SceneFiles;

TEST_F(Unread, OldFbxGivesItsVersion) {
  const std::string text = "; FBX 6.1.0 project file\r\nFBXHeaderExtension:  {\r\nFBXVersion: 6100\r\n}\r\n";
  const std::string binary =
      std::string("Kaydara FBX Binary  \0\x1a\0", 23) + bytes_of<u32>({6100}) + std::string(200, '\0');
  for (const std::string& file : {text, binary}) {
    EXPECT_TRUE(contains(refusal("a.fbx", file), "this is FBX 6.1"));
    EXPECT_TRUE(contains(refusal("a.fbx", file), "FBX Converter"));
  }
  EXPECT_TRUE(contains(refusal("a.fbx", replaced(text, "6100", "7400")), "not a readable"));
}

TEST_F(Unread, ColladaPolygonsWithHolesAreNamed) {
  const std::string file = replaced(replaced(kCollada, "triangles", "polygons"), "<p>0 1 2</p>",
                                    "<ph><p>0 1 2</p><h>0 2 1</h></ph>");
  EXPECT_TRUE(contains(refusal("a.dae", file), "polygons with holes"));
  EXPECT_TRUE(contains(refusal("a.dae", file), "triangulated"));
}

}  // namespace
}  // namespace lucida::test
