// The modifier keys at this moment, also while another window has the keyboard.
#pragma once

struct GLFWwindow;

namespace lucida::viewer {

bool is_shift_down(GLFWwindow* window);

}  // namespace lucida::viewer
