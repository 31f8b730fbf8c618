func.func @f(%a: !gpu.async.token) -> !gpu.async.token {
  %t = gpu.wait async [%a]
  return %t : !gpu.async.token
}
