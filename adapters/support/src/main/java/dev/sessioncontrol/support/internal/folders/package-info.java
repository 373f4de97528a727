/** Stores that have a folder for each conversation, named for its id, with a summary file in it. */
@NullMarked
package dev.sessioncontrol.support.internal.folders;

import org.jspecify.annotations.NullMarked;
