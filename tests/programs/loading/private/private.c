/* A library that only its program's RUNPATH leads to. */
const int scene_private = 1;
