// The models that an open document and its history are made of. It reads them in the background, and again
// when they are saved again or another variant is wanted.
#pragma once

#include <deque>
#include <functional>

#include "app/viewer/session/background.h"
#include "app/viewer/session/opening.h"

namespace lucida::viewer {

/// Used from one thread. The `document` among the arguments is the one that is shown.
class ModelStore {
 public:
  struct Arrival {
    /// A model that was here has given way to another, so every scene that was made of them is out of date.
    bool replaced = false;
    /// Those that add() asked for.
    std::vector<ModelKey> added;
    std::string environment;
    std::string problem;
  };

  explicit ModelStore(const std::function<void()>& wake) : watch_(wake) {}

  /// For another document, which is made of these models or not yet loaded.
  void reset(const project::Document& document, LoadedModels models);
  project::ModelLibrary& library() { return models_.scenes; }
  /// The document, with its scene made anew from the models as they were last read.
  project::Document rebuilt(project::Document document);
  /// Lets go of the models that none of these documents has.
  void keep_only(const std::vector<const project::Document*>& documents);

  /// False while the scene is not in the variant that its parameters ask for.
  bool settled(const project::Document& document) const;
  /// Starts reading whatever the document lacks, or has changed on disk.
  void follow(const project::Document& document);
  /// What follow() has read. Throws what the reading threw.
  std::optional<Arrival> poll(const project::Document& document);

  /// Files wait their turn until start_adding().
  void add(std::vector<std::string> sources) { to_add_.push_back(std::move(sources)); }
  /// The next files that wait, if nothing is being read.
  std::vector<std::string> take_waiting();
  void start_adding(std::vector<std::string> sources);
  std::optional<Arrival> poll_additions();

  bool busy() const { return reader_.busy() || adder_.busy() || !to_add_.empty(); }
  /// Of what is being read; empty if nothing is.
  std::string name() const { return adder_.busy() || reader_.busy() ? name_ : ""; }
  float share() const { return adder_.busy() ? adder_.share() : reader_.share(); }
  void cancel();

 private:
  std::vector<ModelKey> keys_of(project::Document document) const;
  bool take(const LoadedModels& models);

  /// The opened model is in `variant_`.
  LoadedModels models_;
  std::string variant_;
  /// The last that was asked for, so that a failure is not tried again in every frame.
  std::optional<std::string> asked_variant_;
  FileWatch watch_;
  /// Whose files are watched.
  std::optional<Table<scene::Model>> watched_;
  std::string name_;
  Background<LoadedModels> reader_;
  std::deque<std::vector<std::string>> to_add_;
  Background<Additions> adder_;
};

}  // namespace lucida::viewer
