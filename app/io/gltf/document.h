// A .gltf or .glb file's JSON, and the bytes behind its buffer views and URIs.
#pragma once

#include "app/io/gltf/json.h"
#include "app/io/reading/loading.h"

namespace lucida::io::gltf {

/// What Loading is charged, in unpacked bytes, each time that a JSON value is read again for another node.
constexpr u64 kJsonValueCost = 64;

/// For an extension that gives a texture another format of picture: that it is not read, and how to convert
/// the model. Empty for other extensions.
std::string unread_picture_advice(std::string_view extension);

class Document {
 public:
  /// Refuses other versions of glTF, and files that require an extension which Lucida lacks.
  Document(Bytes file, Loading& loading);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  Loading& loading() const { return loading_; }
  Json operator[](const std::string& key) const { return root_[key]; }
  /// The optional extensions that the file uses and Lucida lacks.
  std::vector<std::string> ignored_extensions() const;

  /// The bytes of the buffer view that `index` names, decompressed.
  std::span<const u8> view(const Json& index) const { return views_[index.index_in(root_["bufferViews"])]; }
  const std::vector<std::span<const u8>>& buffers() const { return buffers_; }
  /// The content of a data URI or a local file.
  Bytes fetch(const Json& uri) const;

 private:
  void load_buffers(std::span<const u8> binary_chunk);
  std::span<const u8> slice(const Json& range) const;

  Bytes file_;
  Loading& loading_;
  std::shared_ptr<const nlohmann::json> tree_;
  Json root_;
  std::vector<std::span<const u8>> buffers_;
  std::vector<std::span<const u8>> views_;
  std::vector<Bytes> fetched_buffers_;
  std::vector<Bytes> decoded_views_;
};

}  // namespace lucida::io::gltf
