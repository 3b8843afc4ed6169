<?xml version="1.0"?>
<!-- Written for the tests, in the form of RenderDoc's export. The second sampler began as zeros, and kept MaxLOD 0. -->
<rdc>
<header><driver id="1">D3D11</driver></header>
<chunks version="19">
<chunk name="IDXGISwapChain::GetBuffer">
	<ResourceId name="SwapbufferID">1</ResourceId>
	<struct name="BackbufferDescriptor">
		<uint name="Width">640</uint><uint name="Height">480</uint><uint name="MipLevels">1</uint>
		<enum name="Format" string="DXGI_FORMAT_R8G8B8A8_UNORM">28</enum>
	</struct>
</chunk>
<chunk name="ID3D11Device::CreateRenderTargetView">
	<ResourceId name="pResource">1</ResourceId>
	<struct name="pDesc">
		<enum name="Format" string="DXGI_FORMAT_R8G8B8A8_UNORM_SRGB">29</enum>
		<struct name="Texture2D"><uint name="MipSlice">0</uint></struct>
	</struct>
	<ResourceId name="pView">2</ResourceId>
</chunk>
<chunk name="ID3D11Device::CreateTexture2D">
	<callstack />
	<struct name="Descriptor">
		<uint name="Width">128</uint><uint name="Height">128</uint><uint name="MipLevels">0</uint>
		<uint name="ArraySize">6</uint>
		<enum name="Format" string="DXGI_FORMAT_R16G16B16A16_TYPELESS">9</enum>
		<enum name="MiscFlags" string="D3D11_RESOURCE_MISC_TEXTURECUBE">4</enum>
	</struct>
	<ResourceId name="pTexture">3</ResourceId>
</chunk>
<chunk name="ID3D11Resource::SetDebugName">
	<ResourceId name="pResource">3</ResourceId><string name="Name">sky</string>
</chunk>
<chunk name="ID3D11Device::CreateShaderResourceView">
	<ResourceId name="pResource">3</ResourceId>
	<struct name="pDesc">
		<enum name="Format" string="DXGI_FORMAT_R16G16B16A16_FLOAT">10</enum>
		<struct name="TextureCube"><uint name="MostDetailedMip">0</uint><uint name="MipLevels">4294967295</uint></struct>
	</struct>
	<ResourceId name="pView">4</ResourceId>
</chunk>
<chunk name="ID3D11Device::CreateSamplerState">
	<struct name="Descriptor">
		<enum name="Filter" string="D3D11_FILTER_MIN_MAG_MIP_LINEAR">21</enum>
		<enum name="AddressU">3</enum><enum name="AddressV">3</enum><enum name="AddressW">3</enum>
		<float name="MinLOD">0</float><float name="MaxLOD">3.4028234663852886e+38</float>
	</struct>
	<ResourceId name="pState">5</ResourceId>
</chunk>
<chunk name="ID3D11Device::CreateSamplerState">
	<struct name="Descriptor">
		<enum name="Filter" string="D3D11_FILTER_MIN_MAG_MIP_LINEAR">21</enum>
		<enum name="AddressU">1</enum><enum name="AddressV">1</enum><enum name="AddressW">1</enum>
		<float name="MinLOD">0</float><float name="MaxLOD">0</float>
	</struct>
	<ResourceId name="pState">6</ResourceId>
</chunk>
<chunk name="ID3D11Device::CreatePixelShader">
	<buffer name="pShaderBytecode">0</buffer><ResourceId name="pShader">7</ResourceId>
</chunk>
<chunk name="Internal::Beginning of Capture">
	<struct name="state">
		<struct name="PS"><ResourceId name="Object">7</ResourceId></struct>
		<struct name="OM"><array name="RenderTargets"><ResourceId>2</ResourceId></array></struct>
	</struct>
</chunk>
<chunk name="ID3DUserDefinedAnnotation::BeginEvent"><string name="MarkerName">spheres</string></chunk>
<chunk name="ID3D11DeviceContext::PSSetShaderResources">
	<uint name="StartSlot">3</uint><array name="ppShaderResourceViews"><ResourceId>4</ResourceId></array>
</chunk>
<chunk name="ID3D11DeviceContext::PSSetSamplers">
	<uint name="StartSlot">0</uint><array name="ppSamplers"><ResourceId>0</ResourceId><ResourceId>6</ResourceId></array>
</chunk>
<chunk name="ID3D11DeviceContext::DrawIndexed"><uint name="IndexCount">36</uint></chunk>
<chunk name="ID3D11DeviceContext::DrawIndexed"><uint name="IndexCount">36</uint></chunk>
<chunk name="Internal::End of Capture" />
</chunks>
</rdc>
