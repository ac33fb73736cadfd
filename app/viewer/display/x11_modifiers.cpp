#include <GLFW/glfw3.h>
#include <X11/XKBlib.h>

#include "app/viewer/display/modifiers.h"

// Its header would need Xrandr's.
extern "C" Display* glfwGetX11Display();

namespace lucida::viewer {

bool is_shift_down(GLFWwindow* window) {
  // During a drag the file manager has the keyboard, so GLFW has seen no key.
  if (XkbStateRec state{}; glfwGetPlatform() == GLFW_PLATFORM_X11 &&
                           XkbGetState(glfwGetX11Display(), XkbUseCoreKbd, &state) == Success) {
    return (state.mods & ShiftMask) != 0;
  }
  return glfwGetKey(window, GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ||
         glfwGetKey(window, GLFW_KEY_RIGHT_SHIFT) == GLFW_PRESS;
}

}  // namespace lucida::viewer
