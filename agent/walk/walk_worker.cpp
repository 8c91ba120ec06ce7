#include "agent/walk/walk_worker.hpp"

#include "agent/walk/census.hpp"
#include "agent/walk/line_speller.hpp"
#include "agent/walk/symmetric_tours.hpp"
#include "agent/walk/walker.hpp"
#include "common/system/stopwatch.hpp"
#include "common/system/wire.hpp"
#include "common/tours/write/compressor.hpp"
#include "common/tours/write/tour_formatter.hpp"

namespace ktour {
namespace {

// The kernel of symmetric tours tries only the motions that the filter may ask for.
WalkPlan plan_for_kernel(WalkPlan plan, const WalkOrders& orders) {
  if (orders.kernel != KernelKind::kSymmetric) return plan;
  std::vector<Permutation> wanted;
  for (const Motion& motion : TourFilter(plan.question, orders.only).motions_to_search())
    wanted.push_back(plan.permutation_of(motion));
  std::erase_if(plan.drawing_maps,
                [&](const Permutation& map) { return std::ranges::count(wanted, map) == 0; });
  return plan;
}

class WalkWorker final : public Worker {
 public:
  WalkWorker(const WalkPlan& plan, const WalkOrders& orders, WalkCommons& commons)
      : plan_(plan),
        orders_(orders),
        kernel_plan_(plan_for_kernel(plan, orders)),
        walker_(kernel_plan_, orders.kernel_choice()),
        commons_(commons) {
    if (orders.census || (orders.encoding && !orders.only.empty()))
      outliner_.emplace(plan, orders.census.value_or(CensusOrders()).measures, orders.only);
    if (orders.census) census_.emplace(plan, *orders.census, orders.only, *outliner_);
    front_ = sizeof piece_ + (census_ ? census_->counter_count() * sizeof(std::uint64_t) : 0);
    bytes_.resize(front_);
    if (!orders.encoding) return;
    sieve_.emplace(plan, orders.listing);
    if (!orders.only.empty()) filter_.emplace(plan.question, orders.only);
    if (LineSpeller::suits(plan, orders.encoding->format)) {
      lines_.emplace(plan, orders.encoding->format);
    } else {
      formatter_.emplace(plan.question, orders.encoding->format);
    }
    tour_bytes_ = bytes_per_tour(plan, orders.encoding->format);
    if (orders.encoding->compression != Compression::kNone) compressor_.emplace(orders.encoding->compression);
    // With short names and a small grid, the tour that fills a piece still fits its slot.
    uses_slots_ = commons.slots && !compressor_ && LineSpeller::suits(plan, Format::kText) &&
                  plan.question.board.cell_count() <= 1024;
  }

  void run(std::string_view bytes, const SendPiece& send) override {
    const auto task = take_value<WalkTask>(bytes);
    start_ = plan_.start_of(task.prefix);
    walker_.begin(task.prefix, task.done, task.positions);
    since_piece_.restart();
    while (walker_.next_batch()) {
      // The kernel of symmetric tours gives no totals.
      if (orders_.kernel != KernelKind::kSymmetric)
        symmetric_ = symmetric_tours_below(plan_, walker_.root(), plan_.self_maps);
      if (orders_.needs_tours()) add_tours(walker_.harvest().tours, send);
      for (std::size_t bin = 0; bin < piece_.bins.size(); ++bin)
        piece_.bins[bin] += walker_.harvest().bins[bin];
      add_symmetric_tours_before(symmetric_.end());
      piece_.done = walker_.root().path;
      if (since_piece_.seconds() >= kSecondsBetweenPieces) flush(send, false);
    }
    flush(send, true);
  }

 private:
  static constexpr double kSecondsBetweenPieces = 0.25;
  static constexpr std::size_t kPipedPieceBytes = 256 << 10;

  std::size_t piece_bytes() const { return piece_.slot ? TourSlots::kPieceBytes : kPipedPieceBytes; }

  void add_tours(const TourBatch& batch, const SendPiece& send) {
    if (outliner_) outliner_->load(batch);
    if (census_) census_->load(batch);
    if (sieve_) sieve_->load(batch);
    Bins binned_already{};  // an outline knows its bin, which need not be its end
    for (cursor_.rewind();;) {
      const std::size_t fitting = (piece_bytes() - piece_.written_bytes) / tour_bytes_;
      std::span<TourRef> tours =
          cursor_.next(batch, std::clamp<std::size_t>(fitting, 1, BatchCursor::kMostTours));
      if (tours.empty()) break;
      const TourRef last = tours.back();
      if (outliner_) {
        const std::span<const Outline> outlines = outliner_->outline(batch, tours);
        for (const Outline& outline : outlines) ++piece_.bins[outline.bin];
        if (census_) census_->add(tours, outlines);
        if (filter_) tours = keep_passing(batch, tours, outlines);
      }
      if (sieve_) write(batch, sieve_->keep_listed(batch, tours, outliner_ ? binned_already : piece_.bins));
      if (piece_.written_bytes >= piece_bytes()) flush_after(batch.steps_of(last), send);
    }
    if (census_) census_->unload();
  }

  std::span<TourRef> keep_passing(const TourBatch& batch, std::span<TourRef> tours,
                                  std::span<const Outline> outlines) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < tours.size(); ++i) {
      const TourRef tour = tours[kept] = tours[i];
      if (outlines[i].needs_a_look) plan_.write_cells(batch.steps_of(tour), cells_);
      kept += (outlines[i].needs_a_look ? filter_->passes(cells_) : outlines[i].passes) ? 1 : 0;
    }
    return tours.first(kept);
  }

  void write(const TourBatch& batch, std::span<const TourRef> tours) {
    if (tours.empty()) return;
    if (lines_) {
      lines_->write(batch, tours, room_for(tours.size() * lines_->line_length()));
      piece_.written += tours.size();
      return;
    }
    text_.clear();
    for (const TourRef tour : tours) {
      if (piece_.written++ > 0) text_ += tour_separator(orders_.encoding->format);
      plan_.write_cells(batch.steps_of(tour), cells_);
      formatter_->append(cells_, text_);
    }
    text_.copy(room_for(text_.size()), text_.size());
  }

  char* room_for(std::size_t size) {
    const std::size_t used = std::exchange(piece_.written_bytes, piece_.written_bytes + size);
    if (used == 0 && uses_slots_) piece_.slot = commons_.slots->take();
    const std::size_t needed = used + size + kLineOverrun;
    assert(!piece_.slot || needed <= TourSlots::kBytes);
    if (piece_.slot) return commons_.slots->bytes(*piece_.slot) + used;
    if (bytes_.size() < front_ + needed) bytes_.resize(front_ + 2 * needed);
    return bytes_.data() + front_ + used;
  }

  void add_symmetric_tours_before(std::vector<SymmetricTour>::iterator end) {
    for (auto tour = symmetric_.begin(); tour != end; ++tour) piece_.self_maps += tour->weight;
    symmetric_.erase(symmetric_.begin(), end);
  }

  void flush_after(const Steps& tour, const SendPiece& send) {
    add_symmetric_tours_before(std::ranges::upper_bound(symmetric_, tour, {}, &SymmetricTour::steps));
    piece_.done = {tour, static_cast<std::uint8_t>(plan_.size())};
    flush(send, false);
  }

  void flush(const SendPiece& send, bool last) {
    if (compressor_ && piece_.written > 0) {
      const std::string_view frame =
          compressor_->frame({bytes_.data() + front_, std::exchange(piece_.written_bytes, 0)});
      frame.copy(room_for(frame.size()), frame.size());
    }
    if (census_) {
      std::memcpy(bytes_.data() + sizeof piece_, census_->take_counters().data(), front_ - sizeof piece_);
    }
    bytes_of(piece_).copy(bytes_.data(), sizeof piece_);
    *commons_.directed_tours += plan_.weight(start_, piece_.bins) / plan_.weight_of_one();
    const std::size_t size = front_ + (piece_.slot ? 0 : piece_.written_bytes);
    piece_ = {};
    send({bytes_.data(), size}, last);
    since_piece_.restart();
  }

  const WalkPlan& plan_;
  WalkOrders orders_;
  WalkPlan kernel_plan_;
  Walker walker_;
  WalkCommons& commons_;
  BatchCursor cursor_;
  std::optional<Outliner> outliner_;
  std::optional<Census> census_;
  std::optional<ListingSieve> sieve_;  // if tours are written
  std::optional<TourFilter> filter_;
  std::optional<LineSpeller> lines_;  // or else the formatter
  std::optional<TourFormatter> formatter_;
  std::optional<Compressor> compressor_;

  Vertex start_ = 0;
  std::vector<SymmetricTour> symmetric_;  // of the batch, and in no piece yet
  WalkPiece piece_;
  std::vector<char> bytes_;  // room for the piece and the census, then the tours
  std::size_t front_ = 0;
  bool uses_slots_ = false;
  std::size_t tour_bytes_ = 1;
  Tour cells_;
  std::string text_;
  Stopwatch since_piece_;
};

}  // namespace

std::size_t bytes_per_tour(const WalkPlan& plan, Format format) {
  std::string text(tour_separator(format));
  TourFormatter(plan.question, format).append(plan.question.board.usable_cells(), text);
  return text.size();
}

std::unique_ptr<Worker> make_walk_worker(const WalkPlan& plan, const WalkOrders& orders,
                                         WalkCommons& commons) {
  return std::make_unique<WalkWorker>(plan, orders, commons);
}

}  // namespace ktour
