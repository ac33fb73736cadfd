#version 330 core
// Shows the resolve kernel's bytes, which are already tone-mapped and sRGB-encoded.
uniform sampler2D picture;
in vec2 uv;
out vec4 color;

void main() { color = vec4(texture(picture, uv).rgb, 1.0); }
