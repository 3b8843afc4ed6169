package scene

import _ "golang.org/x/image/webp" // package texture reads WebP once a decoder is registered
