memref.global constant @w : memref<2xi32> = dense_resource<blob>
func.func @f(%x: i32) -> i32 {
  return %x : i32
}
{-# dialect_resources: { builtin: { blob: "0x040000000100000003000000" } } #-}
