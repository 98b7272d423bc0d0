/* The scene in Direct3D 10. */
#include "tests/wine/scene-dxgi.h"

#include <d3d10.h>

static ID3D10Device *device;

static ID3D10Buffer *
new_buffer(UINT use, const void *data, UINT size)
{
  D3D10_BUFFER_DESC description = {.ByteWidth = size, .BindFlags = use};
  ID3D10Buffer *buffer;

  CREATE(buffer, ID3D10Device_CreateBuffer(device, &description,
                                           &(D3D10_SUBRESOURCE_DATA){.pSysMem = data}, &buffer));
  return buffer;
}

static void
bind_shaders(void)
{
  static const D3D10_INPUT_ELEMENT_DESC elements[] = {
      {.SemanticName = "POSITION", .Format = DXGI_FORMAT_R32G32B32_FLOAT},
      {.SemanticName = "TEXCOORD", .Format = DXGI_FORMAT_R32G32_FLOAT, .AlignedByteOffset = 12},
  };
  SceneShader vertex = scene_compile("vertex", "vs_4_0"), pixel = scene_compile("pixel", "ps_4_0");
  ID3D10VertexShader *vertex_shader;
  ID3D10PixelShader *pixel_shader;
  ID3D10InputLayout *layout;

  CREATE(vertex_shader,
         ID3D10Device_CreateVertexShader(device, vertex.data, vertex.size, &vertex_shader));
  CREATE(pixel_shader,
         ID3D10Device_CreatePixelShader(device, pixel.data, pixel.size, &pixel_shader));
  CREATE(layout,
         ID3D10Device_CreateInputLayout(device, elements, 2, vertex.data, vertex.size, &layout));
  ID3D10Device_VSSetShader(device, vertex_shader);
  ID3D10Device_PSSetShader(device, pixel_shader);
  ID3D10Device_IASetInputLayout(device, layout);
}

static void
bind_texture(void)
{
  D3D10_TEXTURE2D_DESC description = {.Width = 2,
                                      .Height = 1,
                                      .MipLevels = 1,
                                      .ArraySize = 1,
                                      .Format = DXGI_FORMAT_B8G8R8A8_UNORM,
                                      .SampleDesc.Count = 1,
                                      .BindFlags = D3D10_BIND_SHADER_RESOURCE};
  D3D10_SUBRESOURCE_DATA data = {.pSysMem = scene_texels, .SysMemPitch = sizeof scene_texels};
  ID3D10ShaderResourceView *view;
  ID3D10Texture2D *texture;

  CREATE(texture, ID3D10Device_CreateTexture2D(device, &description, &data, &texture));
  CREATE(view,
         ID3D10Device_CreateShaderResourceView(device, (ID3D10Resource *)texture, NULL, &view));
  ID3D10Device_PSSetShaderResources(device, 0, 1, &view);
}

int
main(void)
{
  DXGI_SWAP_CHAIN_DESC description = scene_swap_chain();
  ID3D10Buffer *vertices, *constants[2];
  ID3D10RenderTargetView *target;
  IDXGISwapChain *swap_chain;
  ID3D10Resource *back_buffer;

  CREATE(device,
         D3D10CreateDeviceAndSwapChain(NULL, D3D10_DRIVER_TYPE_HARDWARE, NULL, 0, D3D10_SDK_VERSION,
                                       &description, &swap_chain, &device));
  scene_keep(swap_chain);
  CREATE(back_buffer,
         IDXGISwapChain_GetBuffer(swap_chain, 0, &IID_ID3D10Texture2D, (void **)&back_buffer));
  CREATE(target, ID3D10Device_CreateRenderTargetView(device, back_buffer, NULL, &target));
  bind_shaders();
  bind_texture();
  vertices = new_buffer(D3D10_BIND_VERTEX_BUFFER, scene_vertices, sizeof scene_vertices);
  for (int square = 0; square < 2; square++)
    constants[square] = new_buffer(D3D10_BIND_CONSTANT_BUFFER, scene_constants[square],
                                   sizeof scene_constants[square]);
  ID3D10Device_IASetVertexBuffers(device, 0, 1, &vertices, &(UINT){sizeof(SceneVertex)},
                                  &(UINT){0});
  ID3D10Device_IASetPrimitiveTopology(device, D3D10_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
  ID3D10Device_RSSetViewports(device, 1, (&(D3D10_VIEWPORT){0, 0, SCENE_SIZE, SCENE_SIZE, 0, 1}));
  ID3D10Device_OMSetRenderTargets(device, 1, &target, NULL);

  for (int frame = 0; frame < SCENE_FRAMES; frame++) {
    ID3D10Device_ClearRenderTargetView(device, target, scene_background);
    for (int square = 0; square < 2; square++) {
      ID3D10Device_PSSetConstantBuffers(device, 0, 1, &constants[square]);
      ID3D10Device_Draw(device, 4, 4 * square);
    }
    CHECK(IDXGISwapChain_Present(swap_chain, 0, 0));
  }
  scene_release();
  return 0;
}
