#include "common/board/symmetry.hpp"
#include "common/system/console.hpp"
#include "common/system/log.hpp"
#include "common/system/text.hpp"
#include "common/tours/write/tour_writer.hpp"
#include "coordinator/cli/shared_options.hpp"
#include "coordinator/cli/tour_file_options.hpp"
#include "coordinator/runs/json.hpp"

namespace ktour {
namespace {

ExitStatus run_convert(const Arguments& arguments) {
  const Selection selection = selection_from(arguments);
  const std::string path = arguments.text("output").value_or("-");
  const Format format = format_from(arguments);
  return use_tour_file(arguments, EndOptions::kSelect, [&](TourReader& reader) {
    TourSelector selector(reader, selection);
    TourWriter writer(path, selector.question(), format, selector.listing());
    TourClasses classes(selector.question());  // writes closed tours from the anchor
    selector.run(
        [&](TourView tour, std::uint64_t) { writer.add(classes.least_member(tour, Listing::kDirected)); });
    writer.finish();
    const bool piped = OutputFile::is_standard_output(path);
    if (arguments.has("json")) {
      Json json = summary_json("convert", selector.question());
      json["tours"] = std::to_string(writer.tours());
      json["listing"] = listing_name(selector.listing());
      print_summary(json_line(json), piped);
    } else if (!piped) {
      show_status_line("");
      print(fmt::format("wrote {} ({}) to {}\n", counted(writer.tours(), "tour"),
                        listing_name(selector.listing()), in_quotes(path)));
    }
  });
}

}  // namespace

Command convert_command() {
  return {
      "convert",
      Topic::kTourFiles,
      "FILE",
      "change a tour file's format, or choose tours from it",
      "Writes the file's tours in one of ktour's formats. --tours gives one tour, or all, of each class "
      "that the file has; the other choices then apply in the order below. FILE may be - for standard input.",
      join_options({{output_option("where to write (default: standard output)"), format_option()},
                    selection_options(),
                    reading_options(),
                    {json_option()}}),
      {{"convert tours.txt -o tours.csv", "for a spreadsheet or a data frame"},
       {"convert distinct.txt --tours directed -o all.txt.zst", "expand and compress"},
       {"convert tours.txt --only symmetric --sample 5 --format grid", "five symmetric tours"}},
      run_convert};
}

}  // namespace ktour
