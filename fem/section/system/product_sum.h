#pragma once

#include <cstring>

#include "foucault/support/numbers.h"

// Complex arithmetic with both parts in one vector register, which compilers do not arrange for std::complex.
namespace foucault::section {

using BothParts [[gnu::vector_size(16)]] = double;

inline BothParts both_parts(const Complex& number) {
  BothParts parts;
  std::memcpy(&parts, &number, sizeof parts);
  return parts;
}

/// sum += a · b. It is quickest where `b` stays the same through a loop.
inline void add_product(const Complex& a, Complex b, Complex& sum) {
  const BothParts parts = both_parts(a);
  const BothParts result =
      both_parts(sum) + parts * b.real() + BothParts{parts[1], parts[0]} * BothParts{-b.imag(), b.imag()};
  std::memcpy(static_cast<void*>(&sum), &result, sizeof result);
}

/// Summing the products with each part of one factor apart spares a shuffle for each term.
class ProductSum {
 public:
  void add(const Complex& a, const Complex& b) {
    by_real_ += both_parts(a) * b.real();
    by_imaginary_ += both_parts(a) * b.imag();
  }
  [[nodiscard]] Complex value() const {
    return {by_real_[0] - by_imaginary_[1], by_real_[1] + by_imaginary_[0]};
  }

 private:
  BothParts by_real_{};
  BothParts by_imaginary_{};
};

}  // namespace foucault::section
