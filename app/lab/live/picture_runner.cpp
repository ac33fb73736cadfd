#include "app/lab/live/picture_runner.h"

#include "app/lab/live/worker.h"
#include "kernels/core/format.h"
#include "kernels/exec/timer.h"

namespace lucida::lab::live {

Message PictureRunner::answer(const std::string& job, const Message& request) {
  if (job == "draw") return draw(request);
  if (job == "load") kernel_.emplace(device_, request, LoadedKernel::Build::kChecked);
  if (job == "scene") scene_.emplace(device_, request);
  if (job == "share") share(request);
  return {};
}

void PictureRunner::share(const Message& request) {
  if (shared_ != nullptr) LUCIDA_CUDA(cudaIpcCloseMemHandle(std::exchange(shared_, nullptr)));
  if (request.blobs.empty()) return;
  void* address = nullptr;
  LUCIDA_CUDA(cudaIpcOpenMemHandle(&address, elements_of<cudaIpcMemHandle_t>(request.blobs[0]).front(),
                                   cudaIpcMemLazyEnablePeerAccess));
  shared_ = static_cast<float4*>(address);
}

Message PictureRunner::draw(const Message& request) {
  lucida_picture_data::Frame frame = elements_of<lucida_picture_data::Frame>(request.blobs.at(0)).front();
  const Directives& directives = kernel_->directives();
  const ProblemSize size{static_cast<std::size_t>(frame.width), static_cast<std::size_t>(frame.height)};
  const Launch shape = launch_for(directives, size);
  for (Buffer<float4>* buffer : {&latest_, &next_}) buffer->reserve(device_, size.count());
  if (request.fields.at("first")) latest_.zero();
  if (scene_) frame.scene = scene_->view();
  const std::span<const u32> values = elements_of<u32>(request.blobs.at(1));
  for (std::size_t i = 0; i < values.size(); ++i)
    kernel_->set_constant(directives.sliders[i].name, &values[i]);

  const int count = request.fields.at("count");
  int& step = frame.accumulates ? frame.sample : frame.frame;
  const std::string when = formatted("in {} {}", frame.accumulates ? "sample" : "frame", step);
  // The compiler may credit a header's access to the user's line.
  std::vector<AllowedArray> arrays = scene_ ? scene_->arrays() : std::vector<AllowedArray>();
  for (const Buffer<float4>* buffer : {&latest_, &next_})
    arrays.push_back({"", buffer->data(), buffer->bytes()});
  kernel_->allow(std::move(arrays));
  announce_launches(1, when);
  Timestamp start(device_);
  Timestamp stop(device_);
  start.record();
  for (int i = 0; i < count; ++i, ++step) {
    frame.out = next_.data();
    frame.previous = latest_.data();
    void* arguments[] = {&frame};
    kernel_->launch(shape, arguments);
    std::swap(latest_, next_);
  }
  stop.record();
  if (const std::string trespass = kernel_->trespass(); !trespass.empty())
    throw KernelFailure(KernelFailure::Kind::kRefused, when + ", " + trespass);
  copy(device_, View<float4>{shared_, size.count()}, {latest_.data(), size.count()});
  device_.synchronize();
  return {{{"ms", stop.ms_since(start)}}};
}

}  // namespace lucida::lab::live
