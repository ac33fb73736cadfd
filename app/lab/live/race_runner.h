// The worker's side of race.h.
#pragma once

#include "app/lab/live/channel.h"
#include "kernels/exec/device.h"

namespace lucida::lab::live {

Message answer_race(const Device& device, const Message& request);

}  // namespace lucida::lab::live
