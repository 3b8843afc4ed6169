#version 450
layout(local_size_x = 3, local_size_y_id = 0) in;
struct Item { mat2 m; uint count; };
layout(binding = 0) buffer Items { uint total; Item items[]; };
layout(binding = 1, r32ui) uniform uimage2D counts;
shared float cache[4];
float history[70];
void main() {
	uint i = gl_GlobalInvocationID.x;
	cache[i & 3] = determinant(items[i].m);
	barrier();
	do history[i] = modf(cache[1], history[i + 1]); while (++i < items.length());
	atomicAdd(total, packHalf2x16(vec2(history[total & 63])));
	imageStore(counts, ivec2(i), imageLoad(counts, ivec2(0)) + imageAtomicMax(counts, ivec2(1), bitfieldExtract(i, 1, 2)));
}
