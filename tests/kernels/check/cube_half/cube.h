AICORE inline void cube_part(__gm__ float* x) {
#ifdef __DAV_C220_CUBE__
    Tile<TileType::Mat, float, 8, 64> m;
    TASSIGN(m, kFixed ? 0x20 : 0x10);
    GlobalTensor<float, Shape<1, 1, 1, 8, 64>, Stride<1, 1, 1, 64, 1>> g(x);
    TLOAD(m, g);
#endif
}
