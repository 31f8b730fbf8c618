module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i64>} {
  func.func @f(%a: i32, %b: i32) -> i32 {
    %x = index.casts %a : i32 to index
    %y = index.casts %b : i32 to index
    %s = index.add %x, %y
    %r = index.casts %s : index to i32
    return %r : i32
  }
}
