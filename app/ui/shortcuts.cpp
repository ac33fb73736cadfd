#include "app/ui/shortcuts.h"

#include "app/ui/widgets.h"

namespace lucida {

void draw_shortcuts() {
  ImGui::SeparatorText("Camera");
  {
    const Facts facts("camera");
    facts.row("Orbit", "Drag");
    facts.row("Pan", "Middle drag, Shift+drag");
    facts.row("Zoom", "Wheel");
    facts.row("Look around", "Right drag");
    facts.row("Fly", "W A S D; Q down, E up");
    facts.row("Fly faster", "Hold Shift");
    facts.row("Reset the view", "F");
  }
  ImGui::SeparatorText("Window");
  const Facts facts("window");
  facts.row("Save the picture", "F12");
  facts.row("Save the whole window", "Shift+F12");
  facts.row("Open a file", "Ctrl+O, or drop it here");
  facts.row("Next, previous demo", "Page Down, Page Up");
  facts.row("Time the variants", "B");
  facts.row("Hide or show the panel", "H");
  facts.row("Type into a slider", "Ctrl+click");
  facts.row("Quit", "Ctrl+Q");
}

}  // namespace lucida
