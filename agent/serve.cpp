#include "agent/worker.hpp"
