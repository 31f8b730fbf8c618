func.func @f() -> tensor<2xi32> {
  %c = "foo.const"() {values = #foo.w<dense_resource<w> : tensor<2xi32>>} : () -> tensor<2xi32>
  return %c : tensor<2xi32>
}
{-# dialect_resources: { builtin: { w: "0x040000000100000003000000" } } #-}
