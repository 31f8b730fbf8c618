func.func @f(%a: !gpu.async.token, %b: !gpu.async.token) -> !gpu.async.token {
  %t2 = gpu.wait async [%a, %b]
  return %t2 : !gpu.async.token
}
