// The order of a batch's work, which the command line cannot show.
#include "app/batch/model_batch.h"

#include "kernels/exec/check.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"

namespace lucida::test {
namespace {

class ModelBatchTest : public testing::Test {
 protected:
  using Status = batch::ModelOutcome::Status;

  ModelBatchTest() {
    models.common.outputs = {folder.path() / "{name}.png"};
    models.common.document.size = {8, 8};
    models.common.document.params.set(&render::Settings::Render::spp, 1);
    models.open = [this](const std::string& /*model*/, batch::ExportJob& job) {
      job.document.source = "builtin:cornell";
      ++opened;
      return std::vector<std::string>();
    };
    models.on_outcome = [this](std::size_t model, const batch::ModelOutcome& outcome) {
      told.push_back(model);
      EXPECT_TRUE(std::filesystem::exists(outcome.files.at(0)));
    };
  }

  TempFolder folder;
  batch::ModelBatch models{.models = {"a", "b", "c", "d"}};
  std::atomic<std::size_t> opened = 0;
  std::vector<std::size_t> told;
};

TEST_F(ModelBatchTest, ExactlyOneModelLoadsAheadOfTheOneThatRenders) {
  models.on_status = [this](std::size_t model, const batch::ExportStatus& /*status*/, float /*share*/) {
    EXPECT_TRUE(eventually([&] { return opened == std::min<std::size_t>(model + 2, 4); }));
  };
  EXPECT_EQ(export_models(Device(), models, Progress()).count(Status::kRendered), 4U);
  EXPECT_EQ(told, (std::vector<std::size_t>{0, 1, 2, 3}));
}

TEST_F(ModelBatchTest, AFailedGpuEndsItAndWhatWasRenderedIsWritten) {
  models.on_status = [](std::size_t model, const batch::ExportStatus& /*status*/, float /*share*/) {
    if (model == 2) throw CudaError(cudaErrorIllegalAddress, "a kernel");
  };
  const batch::BatchResult result = export_models(Device(), models, Progress());
  ASSERT_TRUE(result.stopped_by);
  EXPECT_THROW(std::rethrow_exception(result.stopped_by), CudaError);
  EXPECT_EQ(told, (std::vector<std::size_t>{0, 1}));
  EXPECT_EQ(result.count(Status::kNotReached), 2U);
}

}  // namespace
}  // namespace lucida::test
