define double @f(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}
declare double @sqrt(double)
