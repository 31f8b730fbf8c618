func.func @f(%a: !gpu.async.token, %b: !gpu.async.token) -> !gpu.async.token {
  %t1 = gpu.wait async [%a]
  %t2 = gpu.wait async [%t1, %b]
  return %t2 : !gpu.async.token
}
