llvm.mlir.global internal @g() : i32 {
%c=llvm.mlir.constant(5:i32):i32
llvm.return %c:i32}
llvm.func @f()->i32{%p=llvm.mlir.addressof @g:!llvm.ptr
%x=llvm.mlir.constant(5:i32):i32
llvm.return %x:i32}