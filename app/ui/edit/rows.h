// Rows of a form, made from the declarations of fields and parameters.
#pragma once

#include <optional>
#include <string_view>

#include "app/project/fields.h"
#include "app/ui/widgets.h"

namespace lucida::edit {

class Form {
 public:
  explicit Form(const char* id);
  Form(const Form&) = delete;
  Form& operator=(const Form&) = delete;
  ~Form();

  explicit operator bool() const { return visible_; }

 private:
  bool visible_;
};

void form_label(std::string_view label, std::string_view help);
bool reset_button();

/// A row of a Form, with a button that resets it if `value` is not `base`. Returns a new value. `step` is
/// what dragging by a pixel adds to a number or vector that has no slider; 0 makes that a share of its size.
std::optional<ParamValue> field_row(const ParamSpec& spec, const ParamValue& value, const ParamValue& base,
                                    double step = 0);

/// The same for a parameter.
void param_row(Params& params, const char* key, double step = 0);

}  // namespace lucida::edit
