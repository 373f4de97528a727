/** What the programs of several harnesses have in common: RPC on their streams, and Node.js. */
@NullMarked
package dev.sessioncontrol.support.internal.process;

import org.jspecify.annotations.NullMarked;
