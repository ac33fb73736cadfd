#include "tests/app/viewer/window/drop.h"

#include <algorithm>
#include <array>
#include <memory>

#include "tests/support/eventually.h"

// Last, for its macros.
#include <X11/Xlib.h>

#include "kernels/core/format.h"

namespace lucida::test {
namespace {

std::string uri_list(const std::vector<std::filesystem::path>& files) {
  std::string list;
  for (const std::filesystem::path& file : files) {
    list += "file://";
    for (const unsigned char byte : file.string()) {
      const bool plain = byte == '/' || byte == '.' || (byte >= 'a' && byte <= 'z');
      list += plain ? std::string(1, static_cast<char>(byte)) : formatted("%{:02X}", byte);
    }
    list += "\r\n";
  }
  return list;
}

}  // namespace

bool drop_files(const std::string& display, unsigned long window,
                const std::vector<std::filesystem::path>& files) {
  const std::unique_ptr<Display, int (*)(Display*)> connection(XOpenDisplay(display.c_str()), XCloseDisplay);
  Display* x = connection.get();
  if (x == nullptr) return false;
  const auto atom = [x](const char* name) { return XInternAtom(x, name, False); };
  const Window source = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, 1, 1, 0, 0, 0);
  const auto send = [&](const char* type, std::array<unsigned long, 4> data) {
    XEvent event{};
    event.xclient = {.type = ClientMessage, .window = window, .message_type = atom(type), .format = 32};
    event.xclient.data.l[0] = static_cast<long>(source);
    std::ranges::copy(data, event.xclient.data.l + 1);
    XSendEvent(x, window, False, NoEventMask, &event);
  };
  const auto hand_over = [&](const XSelectionRequestEvent& request) {
    const std::string list = uri_list(files);
    XChangeProperty(x, request.requestor, request.property, request.target, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(list.data()), static_cast<int>(list.size()));
    XEvent event{};
    event.xselection = {.type = SelectionNotify,
                        .requestor = request.requestor,
                        .selection = request.selection,
                        .target = request.target,
                        .property = request.property,
                        .time = request.time};
    XSendEvent(x, request.requestor, False, NoEventMask, &event);
  };

  XSetSelectionOwner(x, atom("XdndSelection"), source, CurrentTime);
  send("XdndEnter", {5UL << 24, atom("text/uri-list")});
  send("XdndPosition", {0, 100UL << 16 | 100, CurrentTime, atom("XdndActionCopy")});
  bool taken = false;
  eventually([&] {
    while (XPending(x) > 0) {
      XEvent event;
      XNextEvent(x, &event);
      if (event.type == SelectionRequest) hand_over(event.xselectionrequest);
      if (event.type != ClientMessage) continue;
      const bool yes = event.xclient.data.l[1] != 0;
      if (event.xclient.message_type != atom("XdndStatus") || !yes) {
        taken = yes;
        return true;
      }
      send("XdndDrop", {0, CurrentTime});
    }
    return false;
  });
  return taken;
}

}  // namespace lucida::test
