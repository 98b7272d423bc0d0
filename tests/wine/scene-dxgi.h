/* What the scene's Direct3D 10 and 11 programs share: the swap chain and the shaders. */
#pragma once

#include <d3dcompiler.h>
#include <dxgi.h>

#include "tests/wine/scene.h"

/* The constant buffer of each square: a colour, and how much of the texture is added to it. */
static const float scene_constants[2][8] = {{1, 0, 0, 1, 0, 0, 0, 0}, {0, 0, 0, 0, 1, 1, 1, 1}};
static const float scene_background[] = {0, 0, 1, 1};

static inline DXGI_SWAP_CHAIN_DESC
scene_swap_chain(void)
{
  return (DXGI_SWAP_CHAIN_DESC){
      .BufferDesc = {.Width = SCENE_SIZE,
                     .Height = SCENE_SIZE,
                     .Format = DXGI_FORMAT_R8G8B8A8_UNORM},
      .SampleDesc.Count = 1,
      .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
      .BufferCount = 1,
      .OutputWindow = scene_open_window(),
      .Windowed = TRUE,
  };
}

typedef struct {
  const void *data;
  size_t size;
} SceneShader;

static inline SceneShader
scene_compile(const char *entry, const char *profile)
{
  static const char source[] =
      "cbuffer Square { float4 color; float4 textured; };\n"
      "Texture2D image;\n"
      "SamplerState nearest;\n"
      "struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD; };\n"
      "void vertex(float3 position : POSITION, float2 uv : TEXCOORD, out Varyings result)\n"
      "{ result.position = float4(position, 1); result.uv = uv; }\n"
      "float4 pixel(Varyings input) : SV_Target\n"
      "{ return color + textured * image.Sample(nearest, input.uv); }\n";
  ID3DBlob *code = NULL, *log = NULL;
  HRESULT compiled =
      D3DCompile(source, sizeof source - 1, NULL, NULL, NULL, entry, profile, 0, 0, &code, &log);

  if (log)
    fputs(ID3D10Blob_GetBufferPointer(log), stderr);
  CHECK(compiled);
  return (SceneShader){ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code)};
}
