module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  func.func @f(%a: i32) -> i16 {
    %v = vector.broadcast %a : i32 to vector<1xi32>
    %h = vector.bitcast %v : vector<1xi32> to vector<2xi16>
    %r = vector.extract %h[0] : i16 from vector<2xi16>
    return %r : i16
  }
}
