package dev.sessioncontrol.it;

import java.io.IOException;
import java.nio.file.Path;

/** Rows and entries equal what the routes of real Kilo give, for a history that it made. */
class KiloHistoryIT extends OpenCodeHistoryIT {
  @Override
  RealOpenCode install(Path folder) throws IOException {
    return new RealKilo(folder);
  }

  @Override
  boolean storesImagesFirst() {
    return true;
  }

  @Override
  String resultOfApiRead() {
    return "Unable to read notes.txt";
  }

  /** It is no test here, since nothing in it depends on the product. */
  @Override
  void aLongConversationExportsInASmallHeap() {}
}
