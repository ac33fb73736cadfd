// The contents of the menus.
#include <imgui.h>

#include "app/io/builtin/builtin.h"
#include "app/viewer/workspace/workspace.h"

namespace lucida::viewer {

void Workspace::add_file_commands(std::vector<Command>& list) {
  const auto opener = [this](const std::string& source) {
    return Command{.label = source, .run = [this, source] { session_.open({source}); }};
  };
  Command recent{"File", "Open recent"};
  for (const std::filesystem::path& path : files_.recent()) recent.items.push_back(opener(path.string()));
  Command builtin{"File", "Open a built-in scene"};
  for (const std::string& name : io::builtin_scene_names())
    builtin.items.push_back(opener("builtin:" + name));
  const bool picture = has_picture(session_.demo()) && (session_.loaded() || session_.demo() != nullptr);
  const Command open{"File", "Open...", {"Ctrl+O"}, [this] { files_.browse_to_open(); }};
  const Command screenshot{"File", "Screenshot", {"F12"}, [this] {
                             (screen_.frame() ? capture_picture_ : capture_window_) = true;
                           }};
  const Command to_files{"File", "Export...", {"Ctrl+E"}, [this] { export_.show(room_.size); }, picture};
  list.insert(
      list.end(),
      {open,
       recent,
       builtin,
       {"File",
        "Add model...",
        {"Ctrl+I"},
        [this] { files_.browse_to_add(); },
        session_.demo() == nullptr && session_.loaded()},
       grouped({"File", "Save", {"Ctrl+S"}, [this] { saving_ = true; }}),
       {"File", "Save as...", {"Ctrl+Shift+S"}, [this] { files_.save_as(); }},
       grouped(to_files),
       screenshot,
       {"File", "Screenshot with panels", {"Shift+F12"}, [this] { capture_window_ = true; }},
       {"File", "Copy as command line", {"Ctrl+Shift+C"}, [this] { files_.copy_command_line(); }, picture},
       grouped({"File", "Quit", {"Ctrl+Q"}, [this] { close(); }})});
  for (Command button : {open, screenshot, to_files}) {
    button.menu.clear();
    list.push_back(std::move(button));
  }
}

void Workspace::add_edit_commands(std::vector<Command>& list) {
  list.insert(list.end(),
              {// A gesture that has just ended is not in the history yet.
               {"Edit",
                "Undo",
                {"Ctrl+Z"},
                [this] { session_.undo(); },
                session_.history().can_undo() || unfinished()},
               {"Edit",
                "Redo",
                {"Ctrl+Shift+Z", "Ctrl+Y"},
                [this] { session_.redo(); },
                session_.history().can_redo()}});
  const std::vector<Command> edits = editor_.commands();
  list.insert(list.end(), edits.begin(), edits.end());
  list.push_back(grouped({"Edit", "Cancel or deselect", {"Escape"}, [this] {
                            if (camera_.walk() != nullptr && !ImGui::IsAnyMouseDown())
                              return camera_.toggle_walking();
                            if (ImGui::IsAnyMouseDown() || !Notices::dismiss(session_)) editor_.escape();
                          }}));
}

void Workspace::add_view_commands(std::vector<Command>& list) {
  const bool scene = session_.demo() == nullptr && session_.loaded();
  Command passes{"View", "Show"};
  for (const std::string& pass : Param(&render::Settings::View::pass)->choices) {
    if (!scene) break;
    passes.items.push_back(
        {.label = as_read(pass),
         .run = [this, pass] { session_.params().set_value(&render::Settings::View::pass, pass); },
         .checked = session_.params().value(&render::Settings::View::pass) == ParamValue(pass)});
  }
  list.insert(
      list.end(),
      {grouped({"View",
                "Reset the view",
                {"Home", "F"},
                [this] {
                  camera_.leave_side_view();
                  session_.reset_camera();
                },
                session_.shows_scene() && session_.loaded()}),
       {"View",
        "Fill the window",
        {},
        [this] { session_.document().size = ivec2(0); },
        scene && session_.document().size.x > 0},
       grouped(passes),
       {"View",
        "Pixel probe",
        {"I"},
        [this] { main_area_.probing = !main_area_.probing; },
        true,
        main_area_.probing},
       grouped(
           {"View", "Panels", {"P", "H"}, [this] { panels_shown_ = !panels_shown_; }, true, panels_shown_}),
       {"View", "Larger text", {"Ctrl++", "Ctrl+=", "Ctrl+Shift+="}, [this] { gui_.zoom(1); }},
       {"View", "Smaller text", {"Ctrl+-"}, [this] { gui_.zoom(-1); }},
       {"Help", "Shortcuts", {"F1"}, [this] { shortcuts_shown_ = true; }}});
}

void Workspace::add_demo_commands(std::vector<Command>& list) {
  for (const lab::DemoInfo* demo : lab::demo_choices()) {
    list.push_back({"Demo",
                    demo_title(demo),
                    {},
                    [this, demo] { session_.set_demo(demo); },
                    true,
                    demo == session_.demo()});
  }
  const auto step = [this](int by) {
    const std::vector<const lab::DemoInfo*> choices = lab::demo_choices();
    const auto count = std::ssize(choices);
    session_.set_demo(
        choices[(std::ranges::find(choices, session_.demo()) - choices.begin() + by + count) % count]);
  };
  list.insert(
      list.end(),
      {grouped({"Demo", "Next demo", {"Page Down"}, [step] { step(1); }}),
       {"Demo", "Previous demo", {"Page Up"}, [step] { step(-1); }},
       {"Demo", "Time the variants", {"B"}, [this] { time_variants(); }, has_variants(session_.demo())}});
}

std::vector<Command> Workspace::commands() {
  std::vector<Command> list;
  add_file_commands(list);
  add_edit_commands(list);
  add_view_commands(list);
  std::ranges::move(camera_.commands(), std::back_inserter(list));
  add_demo_commands(list);
  return list;
}

}  // namespace lucida::viewer
