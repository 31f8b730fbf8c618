func.func @f(%a: !gpu.async.token) -> !gpu.async.token {
  return %a : !gpu.async.token
}
