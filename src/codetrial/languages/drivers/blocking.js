// Comes before a main program. Node.js queues what a full pipe does not take, and `process.exit`
// then drops it. With this, writing waits, as it does to a judge's file.
"use strict";
for (const name of ["stdout", "stderr"]) {
  const { get } = Object.getOwnPropertyDescriptor(process, name);
  let stream;
  // Only once it is asked for: a program that uses descriptors alone never loads the streams.
  const blocking = () => {
    if (!stream) (stream = get.call(process))._handle?.setBlocking(true);
    return stream;
  };
  Object.defineProperty(process, name, { get: blocking });
}
