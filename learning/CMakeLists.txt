find_library(SVM_LIBRARY svm REQUIRED)

foucault_library(learning PUBLIC foucault::dense PRIVATE ${SVM_LIBRARY})
target_compile_options(foucault_learning PRIVATE -fopenmp-simd -fno-trapping-math)
