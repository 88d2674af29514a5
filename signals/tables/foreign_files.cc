#include "foucault/signals/tables/foreign_files.h"

#include <string>

#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {

void refuse_foreign_file(std::string_view file, std::string_view start) {
  const auto refuse_if = [&](bool is_so, std::string_view what, std::string_view way_in) {
    if (is_so) throw InputError("{}: this is {}; {}", file, what, way_in);
  };
  const std::string name = lower_case(file);
  const bool is_binary = start.find('\0') != std::string_view::npos;
  const bool is_zip = start.starts_with("PK\x03\x04");
  constexpr std::string_view from_numpy =
      "write its columns as text, as with numpy.savetxt('scan.csv', numpy.column_stack([x, z.real, z.imag]), "
      "delimiter=',', header='x_mm,r_ohm,x_ohm'), and import that; in Python, foucault.from_arrays takes "
      "arrays";
  // Level 4 MAT-files start with no mark.
  refuse_if(is_binary && (start.starts_with("MATLAB ") || name.ends_with(".mat")), "a MATLAB .mat file",
            "write its columns as CSV, as with writetable(table(x_mm, r_ohm, x_ohm), 'scan.csv'), and import "
            "that; in Python, foucault.read takes what scipy.io.loadmat gives");
  refuse_if(start.starts_with("\x93NUMPY"), "a NumPy .npy array", from_numpy);
  refuse_if(is_zip && (name.ends_with(".npz") || contains(start, "\x93NUMPY")), "a NumPy .npz archive",
            from_numpy);
  refuse_if(is_zip && (name.ends_with(".xlsx") || contains(start, "xl/work")), "an Excel workbook (.xlsx)",
            "save the sheet as CSV; in Python, foucault.read takes what pandas.read_excel gives");
  refuse_if(start.starts_with("\xd0\xcf\x11\xe0"), "an Excel workbook (.xls) or another Office file",
            "save the sheet as CSV");
  refuse_if(is_zip && contains(start, "opendocument.spreadsheet"), "an OpenDocument workbook",
            "save the sheet as CSV");
  refuse_if(is_zip, "a workbook or an archive", "save the sheet as CSV, or unpack the archive");
  refuse_if(start.starts_with("\x1f\x8b"), "a gzip archive", "unpack it with gunzip");
  refuse_if(is_binary && start.starts_with("TDSm"), "a LabVIEW TDMS file",
            "save it as text, in an .lvm or CSV file");
  refuse_if(is_binary && start.starts_with("PAR1"), "a Parquet table", "save it as CSV");
  refuse_if(start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff"), "text in UTF-16",
            "save it as CSV in UTF-8");
}

}  // namespace foucault
