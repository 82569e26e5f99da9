// The colors of water. This is compiled both as GLSL and as C++.

// The extinction of red, green and blue light per meter, in the sea and in the siltier water of rivers and lakes.
const vec3 sea_extinction = vec3(0.30F, 0.062F, 0.045F);
const vec3 fresh_extinction = vec3(0.75F, 0.40F, 0.42F);
const vec3 fresh_color = vec3(0.010F, 0.032F, 0.042F);
