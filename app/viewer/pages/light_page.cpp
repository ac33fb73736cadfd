#include "app/viewer/pages/light_page.h"

#include <array>

#include "app/project/picture_files.h"
#include "app/render/background.h"
#include "app/render/looks.h"
#include "app/render/scene_defaults.h"
#include "app/viewer/widgets/param_widgets.h"

namespace lucida::viewer {
namespace {

using render::Look;
using render::Settings;

struct LookChoice {
  const char* name;
  Look look;
  const char* help;
};

constexpr std::array<LookChoice, 5> kLooks = {
    {{"Product", Look::kProduct, "Softboxes, a light seamless background and a contact shadow."},
     {"Dark", Look::kDark, "Rim lights in a black studio, over a glossy floor."},
     {"Daylight", Look::kDaylight, "Sun and sky, before a curved backdrop."},
     {"Clay", Look::kClay, "The shape alone, with no materials."},
     {"As loaded", Look::kNone, "The file's own camera and lights, as plain `lucida render` shows it."}}};

struct EnvironmentChoice {
  const char* name;
  const char* help;
  render::ParamValues values;
};

const std::vector<EnvironmentChoice>& environment_choices() {
  using Env = Settings::Env;
  using std::string;
  static const std::vector<EnvironmentChoice> choices = {
      {"Bright", "Softboxes in a bright studio.", {{&Env::source, string("softboxes")}}},
      {"Strips", "A black studio with rim lights.", {{&Env::source, string("strips")}}},
      {"Grey", "Three softboxes in a grey room.", {{&Env::source, string("studio")}}},
      {"Tent", "Even white light.", {{&Env::source, string("1,1,1")}}},
      {"Noon",
       "A high sun in a clear sky.",
       {{&Env::source, string("sky")}, {&Env::sun_elevation, 50.0}, {&Env::sun_azimuth, -40.0}}},
      {"Evening",
       "A low, warm sun and long shadows.",
       {{&Env::source, string("sky")},
        {&Env::sun_elevation, 12.0},
        {&Env::sun_azimuth, 75.0},
        {&Env::strength, 1.6}}}};
  return choices;
}

/// A painted ball and a chrome one, under these values.
ThumbnailSource two_balls(render::ParamValues values) {
  return [values = std::move(values)](ivec2 size) {
    scene::Scene scene;
    const auto add_ball = [&scene](vec3 centre, const kernels::Material& material) {
      scene::Node node{.content =
                           scene::SphereInstance{centre.y, scene.materials.add({.material = material})}};
      node.local[3] = centre;
      scene.nodes.add(std::move(node));
    };
    add_ball({0, 1, 0}, {.base_color = {0.75F, 0.2F, 0.08F}, .specular = 1, .roughness = 0.25F});
    add_ball({1.3F, 0.6F, 0.9F}, {.base_color = vec3(0.9F), .metallic = 1, .roughness = 0});
    Params params;
    for (const auto& [param, value] : values) params.set_value(param, value);
    params.set(&Settings::Render::spp, 12);
    params.set(&Settings::Render::denoise, render::Denoise::kFast);
    params.set(&Settings::Render::guiding, false);
    params.set(&Settings::Render::caustics, kernels::Caustics::kOff);
    render::apply_scene_defaults(scene::PosedScene(scene),
                                 static_cast<float>(size.x) / static_cast<float>(size.y), params);
    return ThumbnailShot{scene, render::settings_from(params)};
  };
}

void draw_looks(Params& params, Thumbnails& thumbnails) {
  for (std::size_t i = 0; i < kLooks.size(); ++i) {
    const auto& [name, look, help] = kLooks[i];
    const Param param = &Settings::Scene::look;
    const float width = grid_cell(i, kLooks.size());
    if (thumbnails.button(name, name, two_balls({{param, to_value(param->choices, look)}}),
                          {width, std::floor(0.8F * width)}, params[&Settings::Scene::look] == look))
      choose_look(look, params);
    tooltip(help);
  }
}

void draw_environment(Params& params, FileActions& files, Thumbnails& thumbnails) {
  std::size_t cell = 0;
  for (const auto& [name, help, values] : environment_choices()) {
    render::ParamValues shown = values;
    shown.emplace_back(&Settings::Ground::mode, std::string("matte"));
    const float width = grid_cell(cell++, environment_choices().size());
    const bool chosen = std::ranges::all_of(
        values, [&params](const auto& entry) { return params.value(entry.first) == entry.second; });
    const bool pressed =
        thumbnails.button(name, name, two_balls(shown), {width, std::floor(0.8F * width)}, chosen);
    tooltip(help);
    if (!pressed) continue;
    params.reset(&Settings::Env::strength);
    for (const auto& [param, value] : values) params.set_value(param, value);
  }
  const std::vector<Param> rows = params_of<Settings::Env>();
  draw_params(params, std::span(rows).first(params[&Settings::Env::source] == "sky" ? 5 : 3));
  if (ImGui::Button("Use an HDR picture...", {-FLT_MIN, 0})) files.browse_for_environment();
  tooltip("An equirectangular .hdr or .exr file. Dropping one on the window does the same.");
}

bool edit_plate_color(const char* label, vec3& color) {
  static const ParamSpec spec = make_spec(ParamType::kColor, "", "", "", 0, 1);
  ImGui::PushID(label);
  form_label(label, "It comes out exactly, whatever the exposure and tone map.");
  const std::optional<ParamValue> edited = edit_value(spec, color);
  ImGui::PopID();
  if (edited) color = std::get<vec3>(*edited);
  return edited.has_value();
}

void draw_background(Params& params, FileActions& files) {
  const auto set = [&params](const std::string& source) {
    params.set(&Settings::Background::source, source);
  };
  const std::string source = params[&Settings::Background::source];
  const bool picture = render::is_background_path(source);
  std::optional<kernels::Gradient> gradient = render::parse_gradient(source);
  const bool even = gradient && gradient->top == gradient->bottom;
  const bool white = even && gradient->top == vec3(1);

  ButtonRow row(5);
  if (row.button("White", white, "Pure white, 255 in every channel.")) set("1,1,1");
  if (row.button("Colour", even && !white, "One colour.")) set("0.32,0.42,0.55");
  if (row.button("Gradient", gradient && !even, "From the top to the bottom."))
    set("0.2,0.22,0.26:0.7,0.71,0.73");
  if (row.button("Picture", picture, "A photograph or a design, which fills the frame.")) {
    files.browse({"Put a picture behind the scene", "Open", project::picture_extensions(),
                  picture ? std::filesystem::path(source) : files.suggested_path("").parent_path(),
                  [set](const std::string& path) { set(std::filesystem::absolute(path).string()); }});
  }
  if (row.button("Scene", !picture && !gradient, "The environment that lights the scene, sharp or blurred."))
    set(render::kEnvironmentBackground);

  const Form form("background");
  if (!form) return;
  if (!gradient)
    return draw_param_row(params,
                          picture ? Param(&Settings::Background::source) : &Settings::Background::blur);
  bool edited = edit_plate_color(even ? "Colour" : "Top", gradient->top);
  if (even) {
    gradient->bottom = gradient->top;
  } else {
    edited |= edit_plate_color("Bottom", gradient->bottom);
  }
  if (edited) set(render::gradient_text(*gradient));
}

}  // namespace

void draw_light_page(Session& session, Editor& editor, FileActions& files, Thumbnails& thumbnails) {
  Params& params = session.params();
  draw_looks(params, thumbnails);
  if (section("Background")) draw_background(params, files);
  if (section("Add a light")) editor.draw_add_light();
  if (section("Environment")) draw_environment(params, files, thumbnails);
  if (section("Ground")) editor.draw_ground();
  if (section("Fog", false)) draw_params(params, params_of<Settings::Fog>());
}

}  // namespace lucida::viewer
